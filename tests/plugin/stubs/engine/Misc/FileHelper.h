#pragma once

#include "CoreMinimal.h"

struct FFileHelper // Sentry AndroidSentrySubsystem.cpp:370
{
	static bool LoadFileToString(FString&, const TCHAR*); // Sentry AppleSentryReplayEnvelope.cpp:237
	static bool SaveStringToFile(const FString&, const TCHAR*); // Sentry SentryPlaygroundBlueprintUtils.cpp:38
};
