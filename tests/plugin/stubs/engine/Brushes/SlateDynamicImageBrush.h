#pragma once

#include "Styling/SlateTypes.h"

struct FSlateDynamicImageBrush : FSlateBrush // UClaude SClaudeInputArea.cpp:383
{
	static TSharedPtr<FSlateDynamicImageBrush> CreateWithImageData(FName, const FVector2D&, const TArray<uint8>&); // UClaude SClaudeInputArea.cpp:425
};
