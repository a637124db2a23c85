#pragma once

#include "CoreMinimal.h"

struct FPlatformProcess // Sentry SentryModule.cpp:37
{
	static void* GetDllHandle(const TCHAR*); // Sentry SentryModule.cpp:37
	static void* GetDllExport(void*, const TCHAR*); // URust RustPlugin.cpp:100
	static void LaunchURL(const TCHAR*, const TCHAR*, FString*); // Sentry SentrySettingsCustomization.cpp:708
	static const TCHAR* UserHomeDir(); // UeMcp BridgeServer.cpp:1145
	static void Sleep(float); // Sentry SentryCrashTest.cpp:48
};
