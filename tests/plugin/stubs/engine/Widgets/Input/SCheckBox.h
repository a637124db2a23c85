#pragma once

#include "Widgets/DeclarativeSyntaxSupport.h"

STUB_WIDGET(SCheckBox, SWidget) // Cesium SelectCesiumIonToken.cpp:423
	STUB_ATTRIBUTE(ECheckBoxState, IsChecked) // Cesium SelectCesiumIonToken.cpp:427
	STUB_EVENT(OnCheckStateChanged, void, ECheckBoxState) // Cesium SelectCesiumIonToken.cpp:431
	STUB_CONTENT // UClaude SClaudeToolbar.cpp:57
STUB_METHODS
};
