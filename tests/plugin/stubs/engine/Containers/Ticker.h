#pragma once

#include "CoreMinimal.h"

struct FTSTicker // Sentry SentryPerfGameStatsMonitor.cpp:28
{
	struct FDelegateHandle {}; // Sentry SentryPerfGameStatsMonitor.h:34
	static FTSTicker& GetCoreTicker(); // Sentry SentryPerfGameStatsMonitor.cpp:28
	FDelegateHandle AddTicker(const TCHAR*, float, Lambda<bool(float)>); // Sentry SentryPerfGameStatsMonitor.cpp:28
	static void RemoveTicker(FDelegateHandle); // Sentry SentryPerfGameStatsMonitor.cpp:42
};
