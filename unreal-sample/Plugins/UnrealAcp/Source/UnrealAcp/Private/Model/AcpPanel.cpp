// The client's life, the frame, and what the widgets ask.
#include "Model/AcpPanel.h"

#include <utility>

namespace Acp
{
// What a frame gives to events, and what it adds under a flood. Describing a whole screen takes about as long again,
// which leaves a margin under 0.5 ms.
constexpr std::chrono::microseconds FrameSlice{60};
constexpr std::chrono::microseconds FloodSlice{180};
// Nobody can read a flood, so the list follows it only this often.
constexpr std::chrono::milliseconds FloodRedraw{150};

void FPanel::Open()
{
	if (!std::exchange(bOpened, true))
	{
		Relaunch();
	}
}

void FPanel::TakeEvents()
{
	const auto DrainFor = [this](std::chrono::microseconds Length)
	{
		Slice.Begin(Length);
		Client.Drain(Slice, [this](const acp_event& Event) { return Apply(Event); });
	};
	const FSlice::FClock::time_point Now = FSlice::FClock::now();
	const bool bRedrawIsDue = Now - LastFollowed >= FloodRedraw;
	// An editor in the background has few frames, so each must do both.
	const bool bSlowFrames = Now - std::exchange(LastTick, Now) >= FloodRedraw;
	DrainFor(FrameSlice);
	bListWaits = Slice.IsOver() && !bRedrawIsDue;
	if (bListWaits || (Slice.IsOver() && bSlowFrames))
	{
		DrainFor(FloodSlice);
	}
	LastFollowed = bListWaits ? LastFollowed : Now;
}

void FPanel::Tick()
{
	TakeEvents();
	if (std::exchange(bStopped, false))
	{
		Disconnect();
	}
	else if (bRelaunching && Client.IsGone())
	{
		Connect();
	}
	while (!Retired.empty() && Retired.back().Dismantle(Slice))
	{
		Retired.pop_back();
	}
	Settle();
	ArmCard();

	// A panel that is on screen is drawn between two ticks.
	constexpr uint32_t FramesUntilHidden = 3;
	FramesUnseen = Attention.empty() ? 0 : FramesUnseen + 1;
	if (FramesUnseen >= FramesUntilHidden)
	{
		Host.Notify(std::exchange(Attention, {}));
	}
}

// A new card's buttons wake a moment late, or a double click would answer the next request unread.
void FPanel::ArmCard()
{
	constexpr std::chrono::milliseconds Delay{400};
	FRequest* const Request = Requests.empty() ? nullptr : Requests.front().get();
	if (Request != nullptr && !Request->ShownSince)
	{
		Request->ShownSince = LastTick;
	}
	else if (Request != nullptr && LastTick - *Request->ShownSince >= Delay && !std::exchange(Request->bArmed, true))
	{
		++Changes;
	}
}

void FPanel::Shutdown()
{
	bRelaunching = false;
	Client.Close();
}

void FPanel::Settle()
{
	if (FTranscript* const Transcript = Front())
	{
		Transcript->Layout();
	}
	// Chats out of sight too, or the work would pile up for the frame that shows them.
	for (const auto& Entry : Chats)
	{
		Entry.second->Transcript.Layout();
	}
}

void FPanel::Run(FAction Action)
{
	if (Action)
	{
		Action(*this);
		Settle();
		++Changes;
	}
}

void FPanel::OnSettingsChanged()
{
	++Changes;
	if (bOpened && !bStarted && !Host.Settings().RunsTheSameAs(Launched))
	{
		Relaunch();
	}
}

void FPanel::Relaunch()
{
	++Changes;
	bStarted = bInspected = false;
	if (!std::exchange(bRelaunching, true) && Client.IsOpen())
	{
		// Stopping first gives queued prompts back, and leaves the destroy nothing to wait for.
		Track(Client.Call(&FApi::acp_stop), [this](int32_t, std::string_view) { bStopped = true; });
	}
}

void FPanel::Disconnect()
{
	++Changes;
	Client.Release();
	Slice.Rewind();
	for (auto& Entry : std::exchange(Prompts, {}))
	{
		if (!Entry.second.bStarted)
		{
			Writing.Restore(std::move(Entry.second.Draft));
		}
	}
	while (!Sheets.empty())
	{
		CloseSheet();
	}
	while (!Chats.empty())
	{
		CloseChat(Chats.begin()->first);
	}
	Agent = {};
	ActiveChat = LoginCall = 0;
	bOffersLogin = false;
	Findings.clear();
	Requests.clear();
	Calls.clear();
	ChangesPlaces.clear();
}

void FPanel::Connect()
{
	++Changes;
	bRelaunching = false;
	Problem.clear();
	Launched = Host.Settings();
	const int32_t Status = Client.Start(Host.ProjectDir(), Launched);
	if (Status == ACP_STATUS_OK)
	{
		Inspect();
	}
	else if (Client.Library().IsLoaded())
	{
		Problem = std::string("The agent's settings were refused. ") + Client.Library().acp_status_text(Status);
	}
}

// Calls OnDone when the call is over, or now if it was refused. Without one, a failure is shown as the problem.
acp_id FPanel::Track(acp_id Call, FOnDone OnDone)
{
	if (!OnDone)
	{
		OnDone = [this](int32_t Status, std::string_view Cause) { Complain(Status, Cause); };
	}
	if (Call > 0)
	{
		Calls[Call] = std::move(OnDone);
		return Call;
	}
	const FApi& Api = Client.Library();
	OnDone(static_cast<int32_t>(Call), Api.IsLoaded() ? Api.acp_status_text(Call) : Api.Problem.c_str());
	return 0;
}

void FPanel::Complain(int32_t Status, std::string_view Cause)
{
	const bool bOnCard = (Status == ACP_STATUS_AGENT_FAILED && Agent.State == ACP_AGENT_FAILED) ||
		(Status == ACP_STATUS_NEEDS_LOGIN && Agent.State == ACP_AGENT_NEEDS_LOGIN);
	if (Status != ACP_STATUS_OK && Status != ACP_STATUS_WITHDRAWN && !bOnCard)
	{
		Problem = Cause;
	}
}

FChat* FPanel::FindChat(acp_id Session) const
{
	const auto Found = Chats.find(Session);
	return Found == Chats.end() ? nullptr : Found->second.get();
}

FRequest* FPanel::FindRequest(acp_id Id) const
{
	for (const std::unique_ptr<FRequest>& Request : Requests)
	{
		if (Request->Id == Id)
		{
			return Request.get();
		}
	}
	return nullptr;
}

FSheet* FPanel::FindSheet(acp_id Call) const
{
	for (const std::unique_ptr<FSheet>& Sheet : Sheets)
	{
		if (Sheet->Call == Call && Call != 0)
		{
			return Sheet.get();
		}
	}
	return nullptr;
}

void FPanel::CloseChat(acp_id Session)
{
	Retired.push_back(std::move(Chats[Session]->Transcript));
	Chats.erase(Session);
	// A sub-agent's id is higher than its parent's.
	for (auto Next = Chats.upper_bound(Session); Next != Chats.end();)
	{
		const acp_id Id = Next->first;
		if (Next->second->Parent == Session)
		{
			CloseChat(Id);
		}
		Next = Chats.upper_bound(Id);
	}
	if (ActiveChat == Session)
	{
		ActiveChat = 0;
		for (const auto& [Id, Chat] : Chats)
		{
			ActiveChat = Chat->Parent == 0 ? Id : ActiveChat;
		}
	}
}

void FPanel::CloseSheet()
{
	if (!Sheets.empty())
	{
		Retired.push_back(std::move(Sheets.back()->Transcript));
		Sheets.pop_back();
	}
}

FTranscript* FPanel::Front() const
{
	if (!Sheets.empty())
	{
		return &Sheets.back()->Transcript;
	}
	FChat* const Chat = bStarted ? FindChat(ActiveChat) : nullptr;
	return Chat == nullptr || Chat->Transcript.AllRows().IsEmpty() ? nullptr : &Chat->Transcript;
}

FItem FPanel::Describe(ERegion Region) const
{
	FItem Item;
	switch (Region)
	{
	case ERegion::Header:
		DescribeHeader(Item);
		break;
	case ERegion::Bar:
		DescribeBar(Item);
		break;
	case ERegion::Welcome:
		DescribeWelcome(Item);
		break;
	case ERegion::Card:
	case ERegion::CardButtons:
		DescribeCard(Region == ERegion::CardButtons, Item);
		break;
	case ERegion::Tray:
		DescribeTray(Item);
		break;
	case ERegion::Footer:
		DescribeFooter(Item);
		break;
	}
	return Item;
}

const FTranscript* FPanel::Shown() const
{
	return Front();
}

bool FPanel::HasComposer() const
{
	const FChat* const Chat = FindChat(ActiveChat);
	return bStarted && (Chat == nullptr || Chat->Parent == 0);
}

bool FPanel::IsWorking() const
{
	const FChat* const Chat = FindChat(ActiveChat);
	return bRelaunching || Agent.State == ACP_AGENT_STARTING || (Chat != nullptr && Chat->IsBusy() && Requests.empty());
}

double FPanel::BeforeListLayout(double Offset)
{
	FTranscript* const Transcript = Front();
	if (Transcript == nullptr)
	{
		return Offset;
	}
	if (std::exchange(ListedTranscript, Transcript->Identity()) != Transcript->Identity())
	{
		Offset = Transcript->ScrollOffset;
	}
	// Between two layouts, only the user moves the list.
	if (Offset < Transcript->ScrollOffset && std::exchange(Transcript->bFollows, false))
	{
		++Changes;
	}
	return Transcript->bFollows && !bListWaits ? static_cast<double>(Transcript->ItemCount()) : Offset;
}

void FPanel::AfterListLayout(double Offset, bool bAtEnd)
{
	if (FTranscript* const Transcript = Front())
	{
		Transcript->ScrollOffset = Offset;
		if (bAtEnd && Sheets.empty() && !std::exchange(Transcript->bFollows, true))
		{
			++Changes;
		}
	}
}

void FPanel::EditDraft(std::string Text)
{
	Writing.Edit(std::move(Text));
	++Changes;
}

bool FPanel::OnKey(EComposerKey Key)
{
	++Changes;
	const FChat* const Chat = FindChat(ActiveChat);
	const std::vector<const FSlashCommand*> Suggested =
		Chat != nullptr ? Writing.Suggest(Chat->Commands) : std::vector<const FSlashCommand*>{};
	const size_t Count = Suggested.size();
	if (Count > 0 && Key != EComposerKey::ShiftEnter)
	{
		const std::string& Name = Suggested[Writing.Highlighted % Count]->Name;
		if (Key == EComposerKey::Escape)
		{
			Writing.DismissSuggestions();
		}
		else if (Key == EComposerKey::Up || Key == EComposerKey::Down)
		{
			Writing.Highlighted = (Writing.Highlighted + (Key == EComposerKey::Down ? 1 : Count - 1)) % Count;
		}
		else if (Key == EComposerKey::Enter && Writing.Current().Text == "/" + Name)
		{
			Send();
		}
		else
		{
			Writing.Complete(Name);
		}
		return true;
	}
	switch (Key)
	{
	case EComposerKey::Enter:
		Send();
		return true;
	case EComposerKey::Escape:
		// Always taken: the text box would answer it by reverting the draft.
		Sheets.empty() ? Cancel() : CloseSheet();
		Settle();
		return true;
	case EComposerKey::Up:
		return Writing.Recall();
	default:
		return false;
	}
}
} // namespace Acp
