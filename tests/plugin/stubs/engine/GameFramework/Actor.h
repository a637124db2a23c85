#pragma once

#include "UObject/Object.h"

class AActor : public UObject // Cesium CesiumEditor.cpp:68
{
public:
	const FString& GetActorLabel() const; // Cesium CesiumFeaturesMetadataViewer.cpp:71
};
