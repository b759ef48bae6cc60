#pragma once
#include <cstdlib>
inline float knob(const char* n, float d){const char*v=std::getenv(n);return v?(float)std::atof(v):d;}
#define KNOB(n,d) ([]{static float v=knob(#n,d);return v;}())
