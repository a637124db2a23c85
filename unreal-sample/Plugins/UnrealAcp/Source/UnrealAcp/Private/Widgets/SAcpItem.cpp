#include "Widgets/SAcpItem.h"

#include "Widgets/SBoxPanel.h"

void SAcpItem::Construct(const FArguments&, const FAcpPanelRef& InPanel)
{
	Panel = InPanel;
	ChildSlot[SAssignNew(Column, SVerticalBox)];
}

void SAcpItem::Show(const Acp::FItem& Item)
{
	TArray<TSharedRef<SAcpPart>> Shown;
	bool bSame = static_cast<size_t>(Parts.Num()) == Item.Parts.size();
	for (const Acp::FPart& Part : Item.Parts)
	{
		const int32 Index = Shown.Num();
		if (Index < Parts.Num() && Parts[Index]->Show(Part))
		{
			Shown.Add(Parts[Index]);
			continue;
		}
		Shown.Add(SNew(SAcpPart, Panel, Part));
		bSame = false;
	}
	if (bSame)
	{
		return;
	}
	Parts = Shown;
	Column->ClearChildren();
	for (const TSharedRef<SAcpPart>& Part : Parts)
	{
		Column->AddSlot().AutoHeight()[Part];
	}
}
