#pragma once

#include "CoreMinimal.h"

struct IFileManager // Sentry AndroidSentrySubsystem.cpp:375
{
	static IFileManager& Get(); // Sentry AndroidSentrySubsystem.cpp:375
	bool IsReadOnly(const TCHAR*); // Bridge McpAutomationBridge_LevelHandlers.cpp:687
};
