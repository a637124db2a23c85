#pragma once

#include "CoreMinimal.h"

struct FEngineVersion // Sentry SentrySubsystem.cpp:943
{
	static const FEngineVersion& Current(); // Sentry SentrySubsystem.cpp:943
	FString ToString() const; // Cesium UnrealAssetAccessor.cpp:124
};
