from unsolved.cli import main

main()
