#pragma once

#include "Widgets/Views/STableViewBase.h"

namespace ESelectionMode { enum Type { None }; } // Cesium CesiumFeaturesMetadataViewer.cpp:801
template <typename T> STUB_WIDGET(SListView, STableViewBase) // Cesium CesiumFeaturesMetadataViewer.cpp:799
	FArgs& ListItemsSource(const TArray<T>*); // Cesium CesiumFeaturesMetadataViewer.cpp:800
	FArgs& SelectionMode(ESelectionMode::Type); // Cesium CesiumFeaturesMetadataViewer.cpp:801
	STUB_EVENT(OnGenerateRow, TSharedRef<ITableRow>, T, const TSharedRef<STableViewBase>&) // Cesium CesiumIonPanel.cpp:75
STUB_METHODS
};
