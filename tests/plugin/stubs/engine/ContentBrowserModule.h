#pragma once

#include "CoreMinimal.h"

struct IContentBrowserSingleton; // Cesium CesiumFeaturesMetadataComponent.cpp:24
struct FContentBrowserModule // Vibe UAssetDiscoveryService.cpp:208
{
	IContentBrowserSingleton& Get() const; // Vibe UAssetDiscoveryService.cpp:209
};
