#pragma once

#include "Widgets/DeclarativeSyntaxSupport.h"

STUB_WIDGET(SEditableTextBox, SWidget) // Cesium CesiumIonServerDisplay.cpp:24
	STUB_ATTRIBUTE(FText, Text) // Cesium SelectCesiumIonToken.cpp:289
	STUB_ATTRIBUTE(FText, HintText) // UClaude UnrealClaudeModule.cpp:77
	STUB_EVENT(OnTextChanged, void, const FText&) // Cesium SelectCesiumIonToken.cpp:291
STUB_METHODS
};
