#pragma once

#include "Widgets/Views/STableViewBase.h"

template <typename T> STUB_WIDGET(STableRow, SWidget, public ITableRow) // Cesium CesiumFeaturesMetadataViewer.cpp:758
	STUB_CONTENT // Cesium CesiumFeaturesMetadataViewer.cpp:758
STUB_METHODS
	void Construct(const FArguments&, const TSharedRef<STableViewBase>&); // Cesium CesiumFeaturesMetadataViewer.cpp:758
};
