// Just enough to type-check Slate's declarative syntax. None of it is the engine's, and none of it is defined.
#pragma once

#include "CoreMinimal.h"

class SWidget;

template <typename FArgs> struct NamedSlot
{
	FArgs& operator[](const TSharedRef<SWidget>&);
};

template <typename T, typename... A> struct Declared
{
	Declared& Into(TSharedPtr<T>&);
	template <typename U = T, typename = decltype(std::declval<U&>().Construct(
								  std::declval<const typename U::FArguments&>(), std::declval<A>()...))>
	TSharedRef<T> operator<<=(const typename T::FArguments&);
};

template <typename T, typename... A> Declared<T, A...> Declare(A&&...);

#define STUB_NEW(Widget, ...) Declare<Widget>(__VA_ARGS__) <<= typename Widget::FArguments()

// A widget is STUB_WIDGET, its arguments, STUB_METHODS, its methods and a closing brace.
#define STUB_WIDGET(Name, ...) \
	class Name : public __VA_ARGS__ \
	{ \
	public: \
		struct FArguments : TSlateBaseNamedArgs<FArguments> \
		{ \
			using FArgs = FArguments;
#define STUB_METHODS \
	} \
	; \
	void Construct(const FArguments&);

// Every attribute and event also has a form that takes a lambda.
#define STUB_ATTRIBUTE(Type, Name) \
	FArgs& Name(Type); \
	FArgs& Name##_Lambda(Lambda<Type()>);
#define STUB_EVENT(Name, Result, ...) \
	template <typename FOwner> FArgs& Name(FOwner*, Result (FOwner::*)(__VA_ARGS__)); \
	FArgs& Name##_Lambda(Lambda<Result(__VA_ARGS__)>);
#define STUB_CONTENT FArgs& operator[](const TSharedRef<SWidget>&);
