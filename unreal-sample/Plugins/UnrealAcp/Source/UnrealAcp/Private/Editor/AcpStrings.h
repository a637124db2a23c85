// Between the view model's UTF-8 and the engine's strings.
#pragma once

#include "CoreMinimal.h"

#include <string>
#include <string_view>

inline FString AcpToString(std::string_view Utf8)
{
	const FUTF8ToTCHAR Converted(Utf8.data(), static_cast<int32>(Utf8.size()));
	return FString(Converted.Length(), Converted.Get());
}

inline FText AcpToText(std::string_view Utf8)
{
	return FText::FromString(AcpToString(Utf8));
}

inline std::string AcpToUtf8(const FString& String)
{
	const FTCHARToUTF8 Converted(*String);
	return std::string(Converted.Get(), static_cast<size_t>(Converted.Length()));
}
