// The panel's view model. The module owns it and ticks it; the tab only draws what it describes and runs its actions.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "Model/AcpState.h"

namespace Acp
{
// The panel from top to bottom. The list comes after Bar, and the text box after Tray.
enum class ERegion : uint8_t
{
	Header,
	Bar,
	// It takes the list's place before the agent is started, and while a chat is empty.
	Welcome,
	// What waits for the user. Its buttons are apart, so that they stay in sight when it scrolls.
	Card,
	CardButtons,
	Tray,
	Footer,
};

enum class EComposerKey : uint8_t
{
	Enter,
	ShiftEnter,
	Escape,
	Up,
	Down,
	Tab,
};

class FPanel
{
public:
	FPanel(const FApi& Api, IHost& InHost)
		: Host(InHost)
		, Client(Api)
	{
	}

	// ---- For the module and the widgets (AcpPanel.cpp)

	// Looks for agents and checks the project, the first time. It starts no agent.
	void Open();
	// Once a frame, whether or not the tab exists.
	void Tick();
	// When the editor exits. It waits for the agent to end, for a few seconds at most.
	void Shutdown();
	void OnSettingsChanged();
	// Once in each frame in which the user can see the panel.
	void OnDrawn() { Attention.clear(); }
	// By value, since the widget that held the action may go while it runs.
	void Run(FAction Action);

	// Changes whenever a region may have.
	uint64_t Revision() const { return Changes; }
	FItem Describe(ERegion Region) const;
	// What the list shows; null when the welcome region takes its place.
	const FTranscript* Shown() const;
	bool HasComposer() const;
	bool IsWorking() const;

	// Around each layout of the list. The first returns the offset, in items, that the list should scroll to.
	double BeforeListLayout(double Offset);
	void AfterListLayout(double Offset, bool bAtEnd);

	const FComposer& Composer() const { return Writing; }
	void EditDraft(std::string Text);
	// False leaves the key to the text box.
	bool OnKey(EComposerKey Key);

	// ---- Actions (AcpPanelActions.cpp)

	void Send();
	void Cancel();
	void OpenLink(const FLink& Link);
	void ShowChat(acp_id Session);
	void ToggleFold(size_t Row);
	void CopyRow(size_t Row);
	void CopyCode(size_t Row, size_t Block);
	void ShowDiff(uint64_t Set, const std::string& Path);
	void PreviewUndo(uint64_t Set, const std::string& Path);

private:
	using FOnDone = std::function<void(int32_t Status, std::string_view Cause)>;

	// A prompt from when it is accepted until it is done.
	struct FSentPrompt
	{
		FDraft Draft;
		acp_id Session = 0;
		bool bStarted = false;
	};

	// Where a turn's or an undo's changes are shown, until its call is done. A turn's come again with the assets.
	struct FChangesPlace
	{
		acp_id Session = 0;
		size_t Row = FTranscript::NoRow;
		// What has been hinted at, so that a hint that was dismissed does not come back.
		ERebuild Rebuild = ERebuild::Nothing;
	};

	// AcpPanel.cpp
	void TakeEvents();
	void Relaunch();
	void Connect();
	void Disconnect();
	void Settle();
	void ArmCard();
	acp_id Track(acp_id Call, FOnDone OnDone = {});
	void Complain(int32_t Status, std::string_view Cause);
	FChat* FindChat(acp_id Session) const;
	FRequest* FindRequest(acp_id Id) const;
	FSheet* FindSheet(acp_id Call) const;
	FTranscript* Front() const;
	void CloseChat(acp_id Session);
	void CloseSheet();

	// AcpPanelEvents.cpp
	bool Apply(const acp_event& Event);
	bool ApplyToChat(const acp_event& Event, FChat& Chat);
	bool ApplyToSheet(const acp_event& Event, FSheet& Sheet);
	bool ApplyChanges(const acp_event& Event);
	void ApplyDone(const acp_event& Event);
	void ApplyAgent(const acp_agent& Source);
	void ApplySession(acp_id Session, const acp_session& Source);
	void ApplyRequest(const acp_event& Event);

	// AcpPanelActions.cpp
	void StartAgent(uint32_t OpenMode);
	void ChooseAgent(const std::string& Preset);
	acp_id Validate();
	void Inspect();
	void Restart();
	void Follow();
	void ShowHistory();
	void ShowRecentChanges();
	void OpenChat(uint32_t OpenMode, const std::string& Key);
	FSheet& OpenSheet(const std::string& Title, acp_id Call, const char* WhenEmpty);
	void Await(FSheet& Sheet, acp_id Call);
	void AttachViewport();
	void AttachAssets();
	void LogIn(const std::string& Method);

	// AcpPanelAnswers.cpp
	void Answer(acp_id Permission, uint32_t Option);
	void CheckOutAndAnswer(acp_id Permission, uint32_t Option);
	void Reply(acp_id Elicitation, uint32_t How);
	void AwaitAnswer(FRequest& Request, acp_id Call);
	std::vector<std::string> ReadOnlyTargets(const FRequest& Request) const;

	// AcpHeaderView.cpp
	void DescribeHeader(FItem& Item) const;
	void DescribeBar(FItem& Item) const;
	void AddAgentPicker(FPart& Part) const;
	std::vector<FMenuChoice> ChatMenu() const;
	std::vector<FMenuChoice> MoreMenu() const;
	FItem DescribeStoredChat(const acp_stored_session& Stored) const;
	const FAgentPreset* LaunchedPreset() const;
	std::string AgentTitle() const;

	// AcpComposerView.cpp
	void DescribeTray(FItem& Item) const;
	void DescribeFooter(FItem& Item) const;
	static void AddSelector(const FChat& Chat, size_t Index, FPart& Part);

	// AcpWelcomeView.cpp
	void DescribeWelcome(FItem& Item) const;
	void DescribeFindings(FItem& Item) const;

	// AcpCardView.cpp
	void DescribeCard(bool bButtons, FItem& Item) const;
	void DescribeAgentTrouble(FItem& Item) const;
	void DescribeLogin(FItem& Item) const;
	static void DescribePermission(const FRequest& Request, FItem& Item);
	void DescribeOptions(const FRequest& Request, FItem& Item) const;
	static void DescribeElicitation(const FRequest& Request, FItem& Item);
	static void DescribeReplies(const FRequest& Request, FItem& Item);
	static void DescribeField(const FRequest& Request, size_t Index, FItem& Item);

	IHost& Host;
	FClient Client;
	FSlice Slice;
	FSlice::FClock::time_point LastTick;
	FSlice::FClock::time_point LastFollowed;
	// This frame's time went to a flood, so the list stays where it is.
	bool bListWaits = false;
	uint64_t Changes = 1;

	bool bOpened = false;
	// The user has asked for the agent, so the first-run screen is over.
	bool bStarted = false;
	bool bStopped = false;
	bool bInspected = false;
	// A new client is made once the one before is gone.
	bool bRelaunching = false;
	// What the client was made with.
	FSettings Launched;

	FAgentStatus Agent;
	std::vector<FAgentPreset> Presets;
	std::vector<FFinding> Findings;
	acp_id LoginCall = 0;
	// The user asked for the ways to log in, although the agent does not insist.
	bool bOffersLogin = false;
	std::map<acp_id, FOnDone> Calls;
	std::map<acp_id, FSentPrompt> Prompts;
	std::map<acp_id, FChangesPlace> ChangesPlaces;

	std::map<acp_id, std::unique_ptr<FChat>> Chats;
	acp_id ActiveChat = 0;
	std::vector<std::unique_ptr<FSheet>> Sheets;
	std::vector<std::unique_ptr<FRequest>> Requests;
	// Freed a little in each frame.
	std::vector<FTranscript> Retired;
	uint64_t ListedTranscript = 0;

	FComposer Writing;
	// The last thing that went wrong, until it is dismissed.
	std::string Problem;
	ERebuild Rebuild = ERebuild::Nothing;
	// Why the user is needed, until the panel is seen.
	std::string Attention;
	uint32_t FramesUnseen = 0;
};
} // namespace Acp
