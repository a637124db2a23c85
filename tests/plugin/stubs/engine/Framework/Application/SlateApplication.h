#pragma once

#include "CoreMinimal.h"

struct FSlateApplication // Sentry SentryBackBufferCapture.cpp:42
{
	static bool IsInitialized(); // Sentry SentryBackBufferCapture.cpp:42
};
