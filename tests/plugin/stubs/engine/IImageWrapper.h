#pragma once

#include "CoreMinimal.h"

enum class EImageFormat { PNG, JPEG }; // UClaude MCPTool_CaptureViewport.cpp:92
enum class ERGBFormat { BGRA }; // UClaude ClipboardImageUtils.cpp:168
struct IImageWrapper // UClaude ClipboardImageUtils.cpp:160
{
	bool SetCompressed(const void*, int64); // UClaude SClaudeInputArea.cpp:402
	bool GetRaw(ERGBFormat, int32, TArray<uint8>&); // UClaude SClaudeInputArea.cpp:409
	int64 GetWidth() const; // UClaude SClaudeInputArea.cpp:415
	int64 GetHeight() const; // UClaude SClaudeInputArea.cpp:416
};
