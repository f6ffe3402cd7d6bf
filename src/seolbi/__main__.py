from seolbi.ui.cli import main

main()
