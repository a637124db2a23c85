# For add_subdirectory and FetchContent: builds the library with cargo and gives the target unreal_acp::unreal_acp.
cmake_minimum_required(VERSION 3.18)
project(unreal_acp LANGUAGES C)

find_program(UNREAL_ACP_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin" REQUIRED)
set(UNREAL_ACP_CARGO_PROFILE release CACHE STRING "The cargo profile: release or dev")
set(UNREAL_ACP_CARGO_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")

if(UNREAL_ACP_CARGO_PROFILE STREQUAL dev)
  set(built "${UNREAL_ACP_CARGO_TARGET_DIR}/debug")
else()
  set(built "${UNREAL_ACP_CARGO_TARGET_DIR}/${UNREAL_ACP_CARGO_PROFILE}")
endif()
if(NOT WIN32)
  set(library "${built}/libunreal_acp${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set(import_library "")
elseif(MINGW)
  set(library "${built}/unreal_acp.dll")
  set(import_library "${built}/libunreal_acp.dll.a")
else()
  set(library "${built}/unreal_acp.dll")
  set(import_library "${built}/unreal_acp.dll.lib")
endif()

# Runs in every build: cargo knows best whether there is anything to do.
add_custom_target(unreal_acp_cargo
  COMMAND "${UNREAL_ACP_CARGO}" build --lib --locked
          --profile "${UNREAL_ACP_CARGO_PROFILE}" --target-dir "${UNREAL_ACP_CARGO_TARGET_DIR}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${library}" ${import_library}
  USES_TERMINAL VERBATIM)

add_library(unreal_acp::unreal_acp SHARED IMPORTED GLOBAL)
add_dependencies(unreal_acp::unreal_acp unreal_acp_cargo)
set_target_properties(unreal_acp::unreal_acp PROPERTIES
  IMPORTED_LOCATION "${library}"
  IMPORTED_IMPLIB "${import_library}"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include")
