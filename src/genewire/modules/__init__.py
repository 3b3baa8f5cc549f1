"""Co-expression modules: power, linkage, tree cut, eigengenes and their refinement."""
