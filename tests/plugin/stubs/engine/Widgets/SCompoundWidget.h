#pragma once

#include "Widgets/DeclarativeSyntaxSupport.h"

class SCompoundWidget : public SWidget // Cesium CesiumIonPanel.h:18
{
protected:
	struct { void operator[](const TSharedRef<SWidget>&); } ChildSlot; // Cesium CesiumIonPanel.cpp:105
};
