#pragma once

#include "CoreMinimal.h"

struct UAssetEditorSubsystem // Cesium CesiumFeaturesMetadataComponent.cpp:2386
{
	void OpenEditorForAsset(const FString&); // Epic Editor/UnrealEd/UAssetEditorSubsystem/OpenEditorForAsset
};
