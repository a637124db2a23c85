#pragma once

#include "Widgets/SCompoundWidget.h"

class ITableRow {}; // Cesium CesiumFeaturesMetadataViewer.cpp:736
class STableViewBase : public SCompoundWidget // Epic Runtime/Slate/STableViewBase
{
public:
	float GetScrollOffset() const; // Epic Runtime/Slate/Widgets/Views/STableViewBase/GetScrollOffset
	void AddScrollOffset(float, bool); // Epic Runtime/Slate/Widgets/Views/STableViewBase/AddScrollOffset
	FVector2D GetScrollDistanceRemaining(); // Epic Runtime/Slate/Framework/Layout/IScrollableWidget/GetScrollDistanceRemaining
	void RequestListRefresh(); // Cesium CesiumIonPanel.cpp:418
};
