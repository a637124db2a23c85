#pragma once

#include "CoreMinimal.h"

struct FSourceCodeNavigation // Flow FlowGraphNode.cpp:668
{
	static bool OpenSourceFile(const FString&, int32, int32); // Epic Editor/UnrealEd/FSourceCodeNavigation/OpenSourceFile
};
