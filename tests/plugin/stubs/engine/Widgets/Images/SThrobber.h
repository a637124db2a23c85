#pragma once

#include "Widgets/DeclarativeSyntaxSupport.h"

STUB_WIDGET(SThrobber, SWidget) // Cesium CesiumIonTokenTroubleshooting.cpp:123
STUB_METHODS
};
