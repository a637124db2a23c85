#pragma once

#include "CoreMinimal.h"

struct ISourceControlProvider; // Cesium CesiumSourceControl.cpp:20
struct ISourceControlModule // Cesium CesiumSourceControl.cpp:14
{
	static ISourceControlModule& Get(); // Cesium CesiumSourceControl.cpp:14
	bool IsEnabled() const; // Cesium CesiumSourceControl.cpp:14
	ISourceControlProvider& GetProvider() const; // Cesium CesiumSourceControl.cpp:21
};
