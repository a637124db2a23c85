#pragma once

#include "CoreMinimal.h"

struct FAssetData; // UClaude MCPTool_AssetDependencies.cpp:35
struct IContentBrowserSingleton // Cesium CesiumFeaturesMetadataComponent.cpp:24
{
	void GetSelectedAssets(TArray<FAssetData>&); // Vibe UAssetDiscoveryService.cpp:212
};
