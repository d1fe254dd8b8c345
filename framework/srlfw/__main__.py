from srlfw.cli.app import main

main()
