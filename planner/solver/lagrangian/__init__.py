"""The search for timetables: Lagrangian relaxation, reduced-cost fixing and branch and bound.

The problem. A column p is one placement of one activity; staying and being cancelled are columns too. P[j]
holds the columns of activity j, c[p] is a column's points, a[i,p] is the units that it takes of row i (one
resource at one grid point), and b[i] is the row's capacity:

    z = min  sum_p c[p] x[p]
        s.t. sum_{p in P[j]} x[p] = 1       for each activity j
             sum_p a[i,p] x[p] <= b[i]      for each row i
             x binary, and the rules between activities

The bound (dual.py). The capacity rows move into the objective with multipliers u >= 0. The rules between
activities are dropped, except `same_room` (same_room.py), and rentals add a term (rentals.py). Each activity
then chooses alone:

    c_u[p] = c[p] + sum_i u[i] a[i,p]                           the Lagrangian cost
    L(u)   = sum_j min_{p in P[j]} c_u[p] - sum_i u[i] b[i]     the dual value

L(u) <= z for every u >= 0, because in any plan each u[i] (sum_p a[i,p] x[p] - b[i]) is at most 0. Poor
multipliers therefore give a weak bound, never a wrong one. The same holds wherever the relaxation errs on
the generous side: b counts every tolerated flaw, and a column that stands for many has their least cost.

Reduced-cost fixing (reduced_costs.py). For p in P[j]:

    r[p] = c_u[p] - min_{q in P[j]} c_u[q]      and a plan that uses p has at least L(u) + r[p] points

CP-SAT solves the problem, with every rule, on a set S of columns of low reduced cost. With z(S) its bound,

    z >= min(z(S), L(u) + min_{p not in S} r[p])

Branching (branch.py). A node restricts the rooms that same-room groups open. Its two children together
hold all its plans, and each has its own L(u).

The proof. Let U be the points of the best plan that the checker has passed, and g the number of which all
points are a multiple. A node whose bound exceeds U - g holds no better plan and is pruned. So

    z >= min(U, g * ceil(least bound of an open node / g))

and the plan is proved best when that equals U. `Incumbent.raise_bound` rounds, with a margin for floats.

Methods:

    M. L. Fisher, The Lagrangian relaxation method for solving integer programming problems,
        Management Science 27(1), 1981, 1-18.
    F. Barahona and R. Anbil, The volume algorithm: producing primal solutions with a subgradient method,
        Mathematical Programming 87(3), 2000, 385-399.
"""
