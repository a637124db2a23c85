// The panel's own copies of what the library reports, since events last only until the next tick.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "Model/AcpComposer.h"
#include "Model/AcpPolicy.h"
#include "Model/AcpTerminalCommand.h"
#include "Model/AcpTranscript.h"

namespace Acp
{
struct FLoginMethod
{
	std::string Key;
	std::string Name;
	std::string Description;
	// It has no words when the agent does the login itself.
	FTerminalCommand Command;
};

struct FAgentStatus
{
	FAgentStatus() = default;
	explicit FAgentStatus(const acp_agent& Source);

	bool Can(uint32_t Capability) const { return (Capabilities & Capability) != 0; }

	uint32_t State = ACP_AGENT_STOPPED;
	uint32_t Capabilities = 0;
	std::string Problem;
	std::string Name;
	std::string Version;
	std::string Account;
	std::vector<FLoginMethod> LoginMethods;
};

struct FAgentPreset
{
	std::string Key;
	std::string Name;
	std::string Program;
	std::string InstallHint;
};

struct FFinding
{
	std::string Key;
	uint32_t Verdict = ACP_VERDICT_PASS;
	std::string Text;
	std::string Advice;
};

struct FChoice
{
	FChoice() = default;
	explicit FChoice(const acp_choice& Source);

	std::string Value;
	std::string Name;
	std::string Description;
	std::string Group;
};

struct FSelector
{
	std::string Key;
	std::string Name;
	std::string Description;
	bool bSwitch = false;
	std::string Value;
	std::string ValueName;
	std::vector<FChoice> Choices;
};

struct FQueuedPrompt
{
	acp_id Id = 0;
	std::string Text;
};

// One session.
struct FChat
{
	// These two return false when the slice ran out first.
	bool Assign(const acp_selectors& Source, FSlice& Slice);
	bool Assign(const acp_commands& Source, FSlice& Slice);

	bool IsBusy() const { return State == ACP_SESSION_BUSY || State == ACP_SESSION_CANCELLING; }

	acp_id Id = 0;
	acp_id Parent = 0;
	uint32_t State = ACP_SESSION_OPENING;
	std::string Key;
	std::string Title;
	FTranscript Transcript;
	std::vector<FSelector> Selectors;
	std::vector<FSlashCommand> Commands;
	std::vector<FQueuedPrompt> Queue;
	uint64_t UsedTokens = 0;
	uint64_t WindowTokens = 0;
	double Cost = 0;
	std::string Currency;
};

struct FPermissionOption
{
	uint32_t Kind = ACP_OPTION_OTHER;
	std::string Name;
};

struct FFormField
{
	std::string Key;
	std::string Title;
	std::string Description;
	std::string Hint;
	uint32_t Kind = ACP_FIELD_UNKNOWN;
	bool bRequired = false;
	std::vector<FChoice> Choices;
	// They start as the defaults.
	std::vector<std::string> Answers;

	bool Has(const std::string& Answer) const;
	void Toggle(const std::string& Answer);
};

// A permission or an elicitation that waits for the user.
struct FRequest
{
	void Assign(const acp_permission& Source);
	void Assign(const acp_elicitation& Source);

	acp_id Id = 0;
	acp_id Session = 0;
	bool bPermission = false;
	// Its buttons work once it has been in front for a moment.
	std::optional<FSlice::FClock::time_point> ShownSince;
	bool bArmed = false;
	// An answer is on its way to the library.
	bool bAnswered = false;
	// A tool's title, or an elicitation's message.
	std::string Title;
	// Why the last answer was not taken.
	std::string Problem;

	FBody Detail;
	bool bCut = false;
	bool bMcpTool = false;
	std::vector<FPermissionOption> Options;
	std::vector<std::string> Locations;
	// Those that it says it will write.
	std::vector<std::string> EditedFiles;

	std::vector<FFormField> Fields;
	std::string Address;
	std::string AddressHost;
	std::string Warning;
};

// A page that is shown over the chat: a diff, the history, a preview and the like.
struct FSheet
{
	std::string Title;
	// The call whose answer fills it, until that is done.
	acp_id Call = 0;
	// It shows when the call is done and has brought nothing.
	std::string WhenEmpty;
	// The permission that it shows in full.
	acp_id Request = 0;
	// A button in its bar, once the call has succeeded.
	std::string NextLabel;
	FAction Next;
	FTranscript Transcript;
};
} // namespace Acp
