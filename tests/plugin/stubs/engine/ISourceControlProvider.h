#pragma once

#include "CoreMinimal.h"

namespace ECommandResult { enum Type { Succeeded }; } // Cesium CesiumSourceControl.cpp:46
struct ISourceControlOperation // Cesium CesiumSourceControl.cpp:43
{
	template <typename T> static TSharedRef<T> Create(); // Cesium CesiumSourceControl.cpp:43
};
struct ISourceControlProvider // Cesium CesiumSourceControl.cpp:20
{
	ECommandResult::Type Execute(const TSharedRef<ISourceControlOperation>&, const TArray<FString>&); // Cesium CesiumSourceControl.cpp:42
};
