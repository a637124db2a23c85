// The user's answers to permissions and elicitations.
#include "Model/AcpPanel.h"

#include <algorithm>

namespace Acp
{
void FPanel::AwaitAnswer(FRequest& Request, acp_id Call)
{
	Request.bAnswered = true;
	Request.Problem.clear();
	Track(Call,
		[this, Id = Request.Id](int32_t Status, std::string_view Cause)
		{
			FRequest* const Open = FindRequest(Id);
			if (Open != nullptr && Status != ACP_STATUS_OK)
			{
				Open->bAnswered = false;
				Open->Problem = Cause;
			}
		});
}

void FPanel::Answer(acp_id Permission, uint32_t Option)
{
	FRequest* const Request = FindRequest(Permission);
	if (Request != nullptr && !Request->bAnswered)
	{
		AwaitAnswer(*Request, Client.Call(&FApi::acp_respond_permission, Permission, Option));
	}
}

// Only files of the project: the agent chose the paths, and even looking at another place is not harmless.
std::vector<std::string> FPanel::ReadOnlyTargets(const FRequest& Request) const
{
	const std::string Project = Host.ProjectDir();
	std::vector<std::string> Files;
	for (const std::string& Path : Request.EditedFiles)
	{
		const std::string Inside = InsideProject(Project, Path);
		const std::string File = Absolute(Project, Inside);
		if (!Inside.empty() && std::find(Files.begin(), Files.end(), File) == Files.end() && Host.IsReadOnly(File))
		{
			Files.push_back(File);
		}
	}
	return Files;
}

void FPanel::CheckOutAndAnswer(acp_id Permission, uint32_t Option)
{
	const FRequest* const Asked = FindRequest(Permission);
	const std::vector<std::string> Files = Asked != nullptr ? ReadOnlyTargets(*Asked) : std::vector<std::string>{};
	const bool bCheckedOut = Files.empty() || Host.CheckOut(Files);
	// Found again, since the editor may have ticked during the check-out.
	FRequest* const Request = FindRequest(Permission);
	if (Request == nullptr)
	{
		return;
	}
	if (bCheckedOut && ReadOnlyTargets(*Request).empty())
	{
		Answer(Permission, Option);
	}
	else
	{
		Request->Problem = "The check-out failed, so nothing was allowed. The source control log says why.";
	}
}

void FPanel::Reply(acp_id Elicitation, uint32_t How)
{
	FRequest* const Request = FindRequest(Elicitation);
	if (Request == nullptr || Request->bAnswered)
	{
		return;
	}
	std::vector<acp_pair> Answers;
	for (size_t Index = 0; How == ACP_REPLY_ACCEPT && Index < Request->Fields.size(); ++Index)
	{
		for (const std::string& Value : Request->Fields[Index].Answers)
		{
			Answers.push_back({Str(Request->Fields[Index].Key), Str(Value)});
		}
	}
	const FLink Page{ACP_LINK_WEB, 0, Request->Address};
	AwaitAnswer(
		*Request, Client.Call(&FApi::acp_respond_elicitation, Elicitation, How, Answers.data(), Answers.size()));
	if (How == ACP_REPLY_ACCEPT && !Page.Target.empty())
	{
		OpenLink(Page);
	}
}
} // namespace Acp
