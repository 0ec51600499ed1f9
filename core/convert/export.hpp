#pragma once

#include "core/io/export/export.hpp"
