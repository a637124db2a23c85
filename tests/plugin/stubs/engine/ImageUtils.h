#pragma once

#include "CoreMinimal.h"

struct FImageUtils // Sentry SentryScreenshotUtils.cpp:91
{
	static void PNGCompressImageArray(int32, int32, const TArray<FColor>&, TArray64<uint8>&); // Sentry SentryScreenshotUtils.cpp:95
};
