#pragma once

#include "Misc/OutputDevice.h"

struct FOutputDeviceRedirector // Sentry SentrySubsystem.cpp:204
{
	void AddOutputDevice(FOutputDevice*); // Sentry SentrySubsystem.cpp:1176
	void RemoveOutputDevice(FOutputDevice*); // Sentry SentrySubsystem.cpp:204
};
extern FOutputDeviceRedirector* GLog; // Sentry SentrySubsystem.cpp:204
