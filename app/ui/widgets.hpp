#pragma once

// All the controls that panels are made of.

#include "app/ui/buttons.hpp"
#include "app/ui/fields.hpp"
#include "app/ui/labels.hpp"
#include "app/ui/table.hpp"
#include "app/ui/tooltip.hpp"
