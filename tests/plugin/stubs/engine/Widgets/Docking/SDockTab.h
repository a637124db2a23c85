#pragma once

#include "Widgets/DeclarativeSyntaxSupport.h"

enum ETabRole { NomadTab }; // Cesium CesiumEditor.cpp:431
STUB_WIDGET(SDockTab, SWidget) // Cesium CesiumEditor.cpp:431
	FArgs& TabRole(ETabRole); // Cesium CesiumEditor.cpp:431
	STUB_CONTENT // Cesium CesiumEditor.cpp:431
STUB_METHODS
};
