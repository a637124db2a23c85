#include "Widgets/SAcpPanel.h"

#include "InputCoreTypes.h"
#include "Styling/AppStyle.h"
#include "Widgets/Images/SThrobber.h"
#include "Widgets/Input/SMultiLineEditableTextBox.h"
#include "Widgets/Layout/SBorder.h"
#include "Widgets/Layout/SBox.h"
#include "Widgets/Layout/SScrollBox.h"
#include "Widgets/SBoxPanel.h"

#include "Editor/AcpStrings.h"
#include "Widgets/SAcpList.h"

static EVisibility AcpShownIf(bool bShown)
{
	return bShown ? EVisibility::Visible : EVisibility::Collapsed;
}

void SAcpPanel::Construct(const FArguments&, const FAcpPanelRef& InPanel)
{
	Panel = InPanel;
	Panel->Open();

	const auto HasList = [this] { return AcpShownIf(Panel->Shown() != nullptr); };
	const auto HasNoList = [this] { return AcpShownIf(Panel->Shown() == nullptr); };
	const auto IsWorking = [this] { return AcpShownIf(Panel->IsWorking()); };
	const TSharedRef<SWidget> List = SNew(SBox).Visibility_Lambda(HasList)[SNew(SAcpList, Panel)];
	const TSharedRef<SWidget> Welcome =
		SNew(SBox).Visibility_Lambda(HasNoList)[MakeScrolling(Acp::ERegion::Welcome, 1.0f)];
	const TSharedRef<SWidget> Throbber = SNew(SThrobber).Visibility_Lambda(IsWorking);

	const TSharedRef<SVerticalBox> Column = SNew(SVerticalBox);
	Column->AddSlot().AutoHeight()[MakeRegion(Acp::ERegion::Header)];
	Column->AddSlot().AutoHeight()[MakeRegion(Acp::ERegion::Bar)];
	Column->AddSlot().FillHeight(1.0f).Padding(FMargin(0.0f, 4.0f))[List];
	Column->AddSlot().FillHeight(1.0f).Padding(FMargin(8.0f))[Welcome];
	Column->AddSlot().AutoHeight().HAlign(HAlign_Left).Padding(FMargin(12.0f, 2.0f))[Throbber];
	Column->AddSlot().AutoHeight()[MakeScrolling(Acp::ERegion::Card, 0.35f)];
	Column->AddSlot().AutoHeight()[MakeRegion(Acp::ERegion::CardButtons)];
	Column->AddSlot().AutoHeight()[MakeScrolling(Acp::ERegion::Tray, 0.25f)];
	Column->AddSlot().AutoHeight().Padding(FMargin(12.0f, 6.0f, 12.0f, 0.0f))[MakeTextBox()];
	Column->AddSlot().AutoHeight()[MakeRegion(Acp::ERegion::Footer)];

	const FSlateBrush* const Background = FAppStyle::GetBrush("ToolPanel.GroupBorder");
	ChildSlot[SNew(SBorder).BorderImage(Background).Padding(FMargin(0.0f, 4.0f))[Column]];
	Refresh();
}

TSharedRef<SWidget> SAcpPanel::MakeRegion(Acp::ERegion Region)
{
	return Regions.emplace_back(Region, SNew(SAcpItem, Panel)).second;
}

TSharedRef<SWidget> SAcpPanel::MakeScrolling(Acp::ERegion Region, float Share)
{
	const auto MostHeight = [this, Share] { return FOptionalSize(Height * Share); };
	const TSharedRef<SWidget> Scrolling = SNew(SScrollBox) + SScrollBox::Slot()[MakeRegion(Region)];
	return SNew(SBox).MaxDesiredHeight_Lambda(MostHeight)[Scrolling];
}

TSharedRef<SWidget> SAcpPanel::MakeTextBox()
{
	const auto Edit = [this](const FText& Typed) { Panel->EditDraft(AcpToUtf8(Typed.ToString())); };
	const auto HasComposer = [this] { return AcpShownIf(Panel->HasComposer()); };
	const TSharedRef<SWidget> Typing = SAssignNew(TextBox, SMultiLineEditableTextBox)
										   .HintText(AcpToText("Ask, or describe a change"))
										   .AutoWrapText(true)
										   .OnTextChanged_Lambda(Edit)
										   .OnKeyDownHandler(this, &SAcpPanel::OnTextBoxKey);
	return SNew(SBox).MinDesiredHeight(56.0f).MaxDesiredHeight(220.0f).Visibility_Lambda(HasComposer)[Typing];
}

FReply SAcpPanel::OnTextBoxKey(const FGeometry&, const FKeyEvent& Event)
{
	using Acp::EComposerKey;
	const std::pair<FKey, EComposerKey> Keys[] = {
		{EKeys::Enter, Event.IsShiftDown() ? EComposerKey::ShiftEnter : EComposerKey::Enter},
		{EKeys::Escape, EComposerKey::Escape}, {FKey(FName("Up")), EComposerKey::Up},
		{FKey(FName("Down")), EComposerKey::Down}, {FKey(FName("Tab")), EComposerKey::Tab}};
	for (const auto& [Key, Meaning] : Keys)
	{
		if (Event.GetKey() == Key && Panel->OnKey(Meaning))
		{
			// At once, or the next key would be typed into the old text.
			Refresh();
			return FReply::Handled();
		}
	}
	return FReply::Unhandled();
}

void SAcpPanel::Tick(const FGeometry& Geometry, const double Time, const float DeltaTime)
{
	SCompoundWidget::Tick(Geometry, Time, DeltaTime);
	Height = static_cast<float>(Geometry.GetLocalSize().Y);
	Panel->OnDrawn();
	Refresh();
}

void SAcpPanel::Refresh()
{
	if (ShownDraft != Panel->Composer().TextRevision())
	{
		ShownDraft = Panel->Composer().TextRevision();
		TextBox->SetText(AcpToText(Panel->Composer().Current().Text));
		TextBox->GoTo(ETextLocation::EndOfDocument);
	}
	if (ShownRevision != Panel->Revision())
	{
		ShownRevision = Panel->Revision();
		for (const auto& [Region, Widget] : Regions)
		{
			Widget->Show(Panel->Describe(Region));
		}
	}
}
