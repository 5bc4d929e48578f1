"""Circles of dependencies."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter


def cycles(depends_on: Mapping[str, Iterable[str]]) -> list[list[str]]:
    """One circle from each tangle, starting and ending at its first entry."""
    try:
        TopologicalSorter(depends_on).prepare()
    except CycleError:
        # Loading networkx takes longer than most commands do, so a sound file never pays for it.
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(depends_on)
        graph.add_edges_from((node, other) for node, others in depends_on.items() for other in others)
        position = {node: index for index, node in enumerate(graph)}
        circles = []
        for tangle in nx.strongly_connected_components(graph):
            first = min(tangle, key=position.__getitem__)
            if second := next((node for node in graph[first] if node in tangle), None):
                circles.append([first, *nx.shortest_path(graph, second, first)])
        return sorted(circles, key=lambda circle: position[circle[0]])
    return []
