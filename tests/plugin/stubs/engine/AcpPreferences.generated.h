#pragma once

// The header tool writes this file.
