#include "Model/AcpState.h"

#include <algorithm>
#include <cstdio>

namespace Acp
{
FAgentStatus::FAgentStatus(const acp_agent& Source)
	: State(Source.state)
	, Capabilities(Source.capabilities)
	, Problem(View(Source.problem))
	, Name(Brief(View(Source.name), 40))
	, Version(Brief(View(Source.version), 24))
	, Account(Brief(View(Source.account)))
{
	for (size_t Index = 0; Index < Source.login_method_count; ++Index)
	{
		const acp_login_method& Method = *Source.login_methods[Index];
		FTerminalCommand Command;
		if (Method.program.len > 0)
		{
			Command.Folder = View(Method.cwd);
			Command.Words.push_back(Own(Method.program));
			for (size_t At = 0; At < Method.arg_count; ++At)
			{
				Command.Words.push_back(Own(Method.args[At]));
			}
			for (size_t At = 0; At < Method.env_count; ++At)
			{
				Command.Environment.emplace_back(View(Method.env[At].name), View(Method.env[At].value));
			}
		}
		LoginMethods.push_back({Own(Method.key), Own(Method.name), Own(Method.description), Command});
	}
}

FChoice::FChoice(const acp_choice& Source)
	: Value(View(Source.value))
	, Name(View(Source.name.len > 0 ? Source.name : Source.value))
	, Description(View(Source.description))
	, Group(View(Source.group))
{
	if (Source.context_tokens > 0)
	{
		Description +=
			(Description.empty() ? "" : "\n") + std::to_string(Source.context_tokens / 1000) + "k tokens of context";
	}
}

bool FChat::Assign(const acp_selectors& Source, FSlice& Slice)
{
	Selectors.resize(Source.count);
	return Slice.EachList(Source.count,
		[&](size_t Index, bool bFirstTime)
		{
			const acp_selector& From = *Source.items[Index];
			FSelector& Into = Selectors[Index];
			if (bFirstTime)
			{
				Into.Key = View(From.key);
				Into.Name = View(From.name);
				Into.Description = View(From.description);
				Into.bSwitch = From.is_switch != 0;
				Into.ValueName = Into.Value = View(From.value);
				Into.Choices.resize(From.choice_count);
			}
			return Slice.Each(From.choice_count,
				[&](size_t At)
				{
					const FChoice& Choice = Into.Choices[At] = FChoice(*From.choices[At]);
					if (Choice.Value == Into.Value)
					{
						Into.ValueName = Choice.Name;
					}
					return sizeof Choice + Choice.Description.size();
				});
		});
}

bool FChat::Assign(const acp_commands& Source, FSlice& Slice)
{
	Commands.resize(Source.count);
	return Slice.Each(Source.count,
		[&](size_t Index)
		{
			const acp_command& From = *Source.items[Index];
			Commands[Index] = {Own(From.name), Brief(View(From.description), 120), Brief(View(From.hint))};
			return sizeof(FSlashCommand);
		});
}

bool FFormField::Has(const std::string& Answer) const
{
	return std::find(Answers.begin(), Answers.end(), Answer) != Answers.end();
}

void FFormField::Toggle(const std::string& Answer)
{
	if (Has(Answer))
	{
		Answers.erase(std::find(Answers.begin(), Answers.end(), Answer));
	}
	else
	{
		Answers.push_back(Answer);
	}
}

void FRequest::Assign(const acp_permission& Source)
{
	const acp_row& Tool = *Source.tool;
	bPermission = true;
	Title = View(Tool.title);
	bCut = Tool.is_cut != 0;
	bMcpTool = Source.is_mcp_tool != 0;
	Options.clear();
	for (size_t Index = 0; Index < Source.option_count; ++Index)
	{
		Options.push_back({Source.options[Index]->kind, Own(Source.options[Index]->name)});
	}
	Locations.clear();
	for (size_t Index = 0; Index < Tool.location_count; ++Index)
	{
		Locations.push_back(Own(Tool.locations[Index]->path));
	}
	const bool bWrites =
		Tool.tool_kind == ACP_TOOL_EDIT || Tool.tool_kind == ACP_TOOL_DELETE || Tool.tool_kind == ACP_TOOL_MOVE;
	EditedFiles = bWrites ? Locations : std::vector<std::string>{};
	// The diffs come first: for an edit they are what the user decides on.
	Detail.Clear();
	for (size_t Index = 0; Index < Tool.diff_count; ++Index)
	{
		Detail.AddDiff(*Tool.diffs[Index]);
		EditedFiles.push_back(Own(Tool.diffs[Index]->path));
	}
	Detail.AddText(View(Tool.text), true);
}

static std::string HintFor(const acp_field& Field)
{
	const bool bNumber = Field.kind == ACP_FIELD_NUMBER || Field.kind == ACP_FIELD_INTEGER;
	std::string Hint = Field.kind == ACP_FIELD_INTEGER ? "a whole number" : bNumber ? "a number" : Own(Field.format);
	const auto Bound = [&](const char* Words, double Value)
	{
		// Not std::isfinite, which the engine's fast floating point mode may fold away.
		if (Value > -1e300 && Value < 1e300)
		{
			char Digits[32];
			std::snprintf(Digits, sizeof Digits, "%.15g", Value);
			Hint += (Hint.empty() ? "" : ", ") + (Words + std::string(Digits)) +
				(Field.kind == ACP_FIELD_TEXT ? " characters" : "");
		}
	};
	Bound("at least ", Field.minimum);
	Bound("at most ", Field.maximum);
	return Hint;
}

void FRequest::Assign(const acp_elicitation& Source)
{
	Title = View(Source.message);
	Address = View(Source.url);
	AddressHost = View(Source.host);
	Warning = View(Source.warning);
	Fields.clear();
	for (size_t Index = 0; Index < Source.field_count; ++Index)
	{
		const acp_field& From = *Source.fields[Index];
		FFormField& Field = Fields.emplace_back();
		Field.Key = View(From.key);
		Field.Title = View(From.name.len > 0 ? From.name : From.key);
		Field.Description = View(From.description);
		Field.Hint = HintFor(From);
		Field.Kind = From.kind;
		Field.bRequired = From.is_required != 0;
		for (size_t At = 0; At < From.choice_count; ++At)
		{
			Field.Choices.emplace_back(*From.choices[At]);
		}
		for (size_t At = 0; At < From.default_count; ++At)
		{
			Field.Answers.push_back(Own(From.defaults[At]));
		}
		// A box that shows no tick is an answer.
		if (Field.Kind == ACP_FIELD_BOOLEAN && Field.Answers.empty())
		{
			Field.Answers = {"false"};
		}
	}
}
} // namespace Acp
