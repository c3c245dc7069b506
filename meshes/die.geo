// A plane extrusion die, drawn in mm: 20 high for 30, a taper over 20, and a land that is 4 high and 20 long.
x[] = {0, 30, 50, 70};
half_height[] = {10, 10, 2, 2};
For i In {0:3}
  Point(2 * i + 1) = {x[i], -half_height[i], 0};
  Point(2 * i + 2) = {x[i], half_height[i], 0};
  Line(i + 1) = {2 * i + 1, 2 * i + 2};
EndFor
For i In {0:2}
  Line(11 + i) = {2 * i + 1, 2 * i + 3};
  Line(21 + i) = {2 * i + 2, 2 * i + 4};
  Curve Loop(i + 1) = {11 + i, i + 2, -(21 + i), -(i + 1)};
  Plane Surface(i + 1) = {i + 1};
EndFor

Transfinite Curve{1:4} = 11 Using Bump 0.3;
Transfinite Curve{11, 21} = 11;
Transfinite Curve{12, 22} = 17 Using Progression 0.9;
Transfinite Curve{13, 23} = 21 Using Progression 1.07;
Transfinite Surface{1:3};
Recombine Surface{1:3};

Physical Curve("inlet") = {1};
Physical Curve("outlet") = {4};
Physical Curve("wall") = {11:13, 21:23};
Physical Surface("melt") = {1:3};
