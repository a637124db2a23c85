#pragma once

#include "Framework/Text/TextLayout.h"
#include "Styling/SlateTypes.h"

struct FSlateHyperlinkRun : IRun // Epic Runtime/Slate/FSlateHyperlinkRun
{
	struct FMetadata; // Epic Runtime/Slate/FSlateHyperlinkRun
	using FOnClick = TDelegate<void(const FMetadata&)>; // Epic Runtime/Slate/FSlateHyperlinkRun
	using FOnGenerateTooltip = TDelegate<TSharedRef<struct IToolTip>(const FMetadata&)>; // Epic Runtime/Slate/FSlateHyperlinkRun
	using FOnGetTooltipText = TDelegate<FText(const FMetadata&)>; // Epic Runtime/Slate/FSlateHyperlinkRun
	static TSharedRef<FSlateHyperlinkRun> Create(const FRunInfo&, const TSharedRef<const FString>&, const FHyperlinkStyle&, FOnClick, FOnGenerateTooltip, FOnGetTooltipText, const FTextRange&); // Epic Runtime/Slate/FSlateHyperlinkRun/Create
};
