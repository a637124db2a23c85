#pragma once

#include "CoreMinimal.h"

struct ISettingsModule // Sentry SentryModule.cpp:45
{
	void ShowViewer(const FName&, const FName&, const FName&); // Bridge SMcpStatusBarWidget.cpp:52
};
