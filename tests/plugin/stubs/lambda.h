// A parameter that takes any lambda with this signature. It is not the engine's.
#pragma once

#include <type_traits>

template <typename> struct Lambda;
template <typename R, typename... A> struct Lambda<R(A...)>
{
	template <typename F, typename = std::enable_if_t<std::is_invocable_r_v<R, F, A...>>> Lambda(F) {}
};
