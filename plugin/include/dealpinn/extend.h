#pragma once

// What a library needs that adds an equation, a law, a heat condition, a geometry or a sensor layout.
// doc/library.md is the manual.
#include "fe_reference/base/entries.h"
#include "fe_reference/geometry/geometry.h"
#include "fe_reference/physics/heat_condition.h"
#include "fe_reference/physics/law_registration.h"
#include "fe_reference/problem/boundary_condition.h"
#include "fe_reference/problem/equation.h"
#include "fe_reference/problem/generic_problem.h"
#include "fe_reference/sensors/virtual_sensors.h"
