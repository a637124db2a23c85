#pragma once

#include "CoreMinimal.h"

struct IPlugin // Sentry SentryModule.cpp:142
{
	FString GetBaseDir() const; // Sentry SentryModule.cpp:101
};
struct IPluginManager // Sentry SentryModule.cpp:101
{
	static IPluginManager& Get(); // Sentry SentryModule.cpp:101
	TSharedPtr<IPlugin> FindPlugin(const TCHAR*); // Sentry SentryModule.cpp:101
};
