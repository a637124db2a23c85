#pragma once

#include "CoreMinimal.h"

struct FNotificationInfo; // Sentry SentrySettingsCustomization.cpp:563
struct FSlateNotificationManager // Sentry SentrySettingsCustomization.cpp:569
{
	static FSlateNotificationManager& Get(); // Sentry SentrySettingsCustomization.cpp:569
	void AddNotification(const FNotificationInfo&); // Sentry SentrySettingsCustomization.cpp:569
};
