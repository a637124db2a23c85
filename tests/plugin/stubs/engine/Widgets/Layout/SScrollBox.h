#pragma once

#include "Widgets/DeclarativeSyntaxSupport.h"

STUB_WIDGET(SScrollBox, SWidget) // Cesium CesiumFeaturesMetadataViewer.cpp:114
	template <typename FSlot> FArgs& operator+(FSlot&); // Cesium CesiumPanel.cpp:56
STUB_METHODS
	struct FSlot { FSlot& operator[](const TSharedRef<SWidget>&); }; // Cesium CesiumIonPanel.cpp:198
	static FSlot Slot(); // Cesium CesiumIonPanel.cpp:198
};
